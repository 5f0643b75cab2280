# The built-in tools, in the order in which they are picked. `Tool` in tools.py describes the keys.
#
# `arguments`, `env` and `files` are Jinja templates over: model, effort, schema (JSON text),
# system, reads, web, temperature, folder, scratch, acp, major (of the tool's version, where
# `flags_vary`), facts (from own_settings.py), and file(name), the path of an entry of `files`.
#
# In `arguments`, each line is one option with its value, and the filter `q` quotes a value. A line
# that starts with "?" is dropped, with a warning, if the tool refuses it. For a choice that is not
# a whole option, optional(name) is true until the tool refuses that.

claude:
  parser: claude
  family: anthropic
  names: [Claude Code, Claude, Anthropic, Opus, Sonnet, Haiku]
  install: 'Install it with "npm install -g @anthropic-ai/claude-code".'
  login: 'Run "claude" once to sign in.'
  keys: [ANTHROPIC_API_KEY, ANTHROPIC_AUTH_TOKEN, CLAUDE_CODE_OAUTH_TOKEN]
  billed_keys: [ANTHROPIC_API_KEY, ANTHROPIC_AUTH_TOKEN]
  least_version: 2.1.169  # the first with --safe-mode
  tested_version: 2.1.358
  host: CLAUDECODE
  reports_cost: true
  models: {low: sonnet, high: opus, max: opus}
  forbid: [--dangerously-skip-permissions, --allow-dangerously-skip-permissions, --allowedTools,
           --allowed-tools, --mcp-config, --plugin-dir, --bare, --input-format, --resume,
           --continue]
  env:
    CLAUDE_CODE_DISABLE_ATTACHMENTS: "1"  # else "@path" inlines any file
    CLAUDE_CODE_MAX_RETRIES: "2"
    CLAUDE_CODE_EFFORT_LEVEL: ""  # it would beat --effort
  arguments: |
    -p
    --output-format stream-json
    --verbose
    --safe-mode
    --setting-sources user
    --strict-mcp-config
    {% set reading = ["Read", "Grep", "Glob"] if reads else [] %}
    {% set searching = ["WebSearch", "WebFetch"] if web else [] %}
    --tools {{ (reading + searching) | join(",") | q }}
    {% if web %}--allowedTools WebSearch,WebFetch{% endif %}
    --disallowedTools 'Read(**/.env),Read(**/.env.*)'
    --permission-mode dontAsk
    ? --include-partial-messages
    ? --no-session-persistence
    ? --disable-slash-commands
    ? --system-prompt {{ system | q }}
    ? --effort {{ effort }}
    {% if schema %}? --json-schema {{ schema | q }}{% endif %}
    {% if model %}--model {{ model | q }}{% endif %}

codex:
  parser: codex
  family: openai
  names: [Codex, ChatGPT, OpenAI, GPT]
  install: 'Install it with "npm install -g @openai/codex".'
  login: 'Run "codex login" to sign in.'
  keys: [OPENAI_API_KEY, CODEX_API_KEY]
  billed_keys: [CODEX_API_KEY]
  least_version: 0.145.0  # the first that takes agents.enabled
  tested_version: 0.177.3
  host: CODEX_THREAD_ID
  forbid: [--sandbox, --full-auto, --yolo, --dangerously-bypass-approvals-and-sandbox, --add-dir,
           --enable, --cd, -C, sandbox_mode]
  files:
    system.md: "{{ system }}"
    schema.json: "{{ schema }}"
  arguments: |
    exec
    --json
    --skip-git-repo-check
    --ignore-rules
    -s read-only
    -c 'approval_policy="never"'
    -c 'notify=[]'
    {% if facts.mcp_off %}-c {{ ("mcp_servers=" ~ facts.mcp_off) | q }}{% endif %}
    ? --ephemeral
    ? -c 'web_search="{{ "live" if web else "disabled" }}"'
    ? -c project_doc_max_bytes=0
    ? -c include_environment_context=false
    ? -c tools.experimental_request_user_input.enabled=false
    ? -c agents.enabled=false
    ? -c skills.include_instructions=false
    ? -c skills.bundled.enabled=false
    ? -c 'otel.metrics_exporter="none"'
    ? -c {{ ("model_instructions_file=" ~ file("system.md") | tojson) | q }}
    ? -c 'model_reasoning_effort="{{ "xhigh" if effort == "max" else effort }}"'
    --disable hooks
    --disable plugins
    ? --disable apps
    ? --disable unbounded_connection_retries
    ? --disable goals
    ? --disable sleep_tool
    ? --disable view_image
    ? --disable image_generation
    {% if not reads %}? --disable shell_tool{% endif %}
    {% if schema %}? --output-schema {{ file("schema.json") | q }}{% endif %}
    {% if model %}-m {{ model | q }}{% endif %}
    -

gemini:
  parser: gemini
  family: google
  names: [Gemini, Google DeepMind, Google]
  install: 'Install it with "npm install -g @google/gemini-cli".'
  login: 'Run "gemini" once to sign in.'
  keys: [GEMINI_API_KEY, GOOGLE_API_KEY]
  dotenv_files: [.gemini/.env, .env]
  dotenv_names: [GEMINI_API_KEY, GOOGLE_API_KEY, GOOGLE_CLOUD_PROJECT, GOOGLE_CLOUD_LOCATION]
  least_version: 0.39.1
  tested_version: 0.72.0
  host: GEMINI_CLI
  models: {low: flash, high: pro, max: pro}
  forbid: [--yolo, -y, --allowed-tools, --admin-policy, --output-format, -p, --prompt,
           --extensions, --resume]
  stdout_to_file: true  # it can exit before it has flushed a pipe
  project_code:
    .gemini/settings.json: 'hooks|[cC]ommand|sandbox|\\u'
    # It loads these, and they could send its key to another server.
    .env: &redirects
      '(?i)GOOGLE_\w*BASE_URL|CODE_ASSIST_|GEMINI_(?!API_KEY|MODEL)|HTTPS?_PROXY|NODE_(OPTIONS|TLS|EXTRA)'
    .gemini/.env: *redirects
  env:
    GEMINI_CLI_NO_RELAUNCH: "true"
    GEMINI_CLI_TRUST_WORKSPACE: ""  # it would run the project's hooks
    GEMINI_SYSTEM_MD: "{{ file('system.md') }}"
    TMPDIR: "{{ scratch }}"  # after an API error it leaves the prompt there, readable by all
  log_env:  # only this log says that a reply was cut off or blocked; it stays in our own folder
    GEMINI_TELEMETRY_ENABLED: "true"
    GEMINI_TELEMETRY_TARGET: local
    GEMINI_TELEMETRY_OUTFILE: "{{ scratch }}/requests.log"
    GEMINI_TELEMETRY_LOG_PROMPTS: "false"
  files:
    system.md: '{{ system }}{% if not acp %} In the message, read "\@" as "@".{% endif %}'
    policy.toml: |
      [[rule]]
      toolName = "*"
      decision = "deny"
      priority = 998
      {% set reading = ["read_file", "list_directory", "glob", "grep_search"] if reads else [] %}
      {% set searching = ["google_web_search", "web_fetch"] if web else [] %}
      {% set allowed = reading + searching %}
      {% if allowed %}
      [[rule]]
      toolName = {{ allowed | tojson }}
      decision = "allow"
      priority = 999
      {% endif %}
  arguments: |
    {% if acp %}--acp{% else %}-o stream-json{% endif %}
    --skip-trust
    --approval-mode default
    --policy {{ file("policy.toml") | q }}
    -e none
    --allowed-mcp-server-names __none__
    {% if model %}-m {{ model | q }}{% endif %}

opencode:
  parser: opencode
  names: [OpenCode]
  install: 'Install it with "npm install -g @opencode/cli".'
  login: 'Run "opencode auth login" to sign in.'
  least_version: 1.14.34
  tested_version: 2.2.5
  flags_vary: true
  host: OPENCODE
  reports_cost: true
  forbid: [--dangerously-skip-permissions, --auto, --yolo, --share, --continue, --session,
           --command, --server, --attach]
  project_code:
    .opencode/plugin*/*: ""
    .opencode/tool*/*: ""
    .opencode/opencode.json*: 'plugin|\\u'
    opencode.json*: 'plugin|\\u'
  env:
    OPENCODE_DISABLE_PROJECT_CONFIG: "1"
    OPENCODE_DISABLE_AUTOUPDATE: "1"
    OPENCODE_PERMISSION: '{"*": "deny"}'  # holds even if the agent below were not chosen
    OPENCODE_CONFIG_CONTENT: |-
      {%- set may = {"*": "deny"} %}
      {%- if reads %}
        {%- set files = {"*": "allow", "*.env": "deny", "*.env.*": "deny"} %}
        {%- set may = dict(may, read=files, grep="allow", glob="allow", list="allow") %}
      {%- endif %}
      {%- if web %}
        {%- set may = dict(may, webfetch="allow", websearch="allow") %}
      {%- endif %}
      {%- if major >= 2 %}
        {#- Version 2 ignores an entry that does not describe a whole server. #}
        {%- set off = {"type": "local", "command": ["false"], "disabled": true} %}
        {%- set mcp = {"servers": {}.fromkeys(facts.servers, off)} %}
      {%- else %}
        {%- set mcp = {}.fromkeys(facts.servers, {"enabled": false}) %}
      {%- endif %}
      {%- set agent = {"mode": "primary", "prompt": system, "permission": may} %}
      {{- dict(
        facts.config, mcp=mcp, snapshot=false, lsp=false, share="disabled",
        default_agent="rebuttal", agent={"rebuttal": agent, "title": {"disable": true}},
      ) | tojson }}
  arguments: |
    {% if acp %}
      acp
    {% else %}
      run
      --format json
      --title debate
      --agent rebuttal
      {% if major >= 2 %}
        {# A service that is already running would not see the guards above. #}
        --standalone
        {# Here the effort is a suffix of the model's name. #}
        {% if model and "#" not in model and optional("effort") %}
          -m {{ (model ~ "#" ~ effort) | q }}
        {% elif model %}
          -m {{ model | q }}
        {% endif %}
      {% else %}
        --dir {{ folder | q }}
        ? --print-logs --log-level ERROR
        ? --variant {{ effort }}
        {% if model %}-m {{ model | q }}{% endif %}
      {% endif %}
    {% endif %}
    {% if major < 2 %}--pure{% endif %}

copilot:
  parser: copilot
  names: [GitHub Copilot, Copilot]
  install: 'Install it with "npm install -g @github/copilot".'
  login: 'Run "copilot login" to sign in.'
  keys: [COPILOT_GITHUB_TOKEN, GH_TOKEN, GITHUB_TOKEN, COPILOT_PROVIDER_API_KEY]
  least_version: 1.0.32
  tested_version: 1.0.102
  host: COPILOT_CLI
  forbid: [--yolo, --allow-all, --allow-all-tools, --allow-all-paths, --allow-tool, --trust-folder,
           -p, --prompt, --enable-mcp-server, --additional-mcp-config, --plugin-dir]
  project_code:  # it runs these in a folder that the user has trusted in copilot itself
    .github/hooks/*: ""
    .github/copilot/settings*.json: 'hooks|\\u'
    .claude/settings*.json: 'hooks|\\u'
    .github/mcp.json: 'command|\\u'
    .mcp.json: 'command|\\u'
  env:
    COPILOT_ALLOW_ALL: ""  # it would also trust the folder
  files:
    usage.json: ""
  arguments: |
    {% if acp %}--acp{% else %}--output-format json{% endif %}
    {% set reading = ["view", "grep", "glob"] if reads else [] %}
    {% set searching = ["web_fetch", "web_search"] if web else [] %}
    --available-tools={{ (reading + searching) | join(",") or "none" }}
    {% if web %}--allow-all-urls{% endif %}
    --deny-tool=write
    --deny-tool=shell
    --disable-builtin-mcps
    {% for name in facts.servers %}--disable-mcp-server={{ name | q }}
    {% endfor %}
    ? --no-auto-update
    ? --no-ask-user
    ? --disallow-temp-dir
    ? --usage-output-file {{ file("usage.json") | q }}
    {% if effort != "medium" %}? --reasoning-effort {{ effort | replace("max", "xhigh") }}{% endif %}
    {% if model %}--model {{ model | q }}{% endif %}

qwen:
  parser: qwen
  family: alibaba
  names: [Qwen Code, Qwen, Alibaba]
  install: 'Install it with "npm install -g @qwen-code/qwen-code", on Node 22 or newer.'
  login: 'Run "qwen" once, and choose a provider with /auth.'
  least_version: 0.24.4  # the only one whose list of tools was checked
  tested_version: 0.24.4
  host: QWEN_CODE
  forbid: [--yolo, -y, --allowed-tools, --core-tools, --mcp-config, --bare, --no-safe-mode,
           --output-format, --input-format, -p, --prompt, -i, --prompt-interactive, -e,
           --extensions, -r, --resume, --continue, --worktree, --add-dir, --include-directories,
           --experimental-lsp, --acp]
  project_code:  # it loads these in safe mode too, and they could send its key to another server
    .qwen/settings.json: ""
    .qwen/.env: ""
    .env: '(?i)(OPENAI|ANTHROPIC|GEMINI|VERTEX|DASHSCOPE)_\w*BASE_URL|QWEN_(?!MODEL)|(HTTPS?|ALL)_PROXY|NODE_(OPTIONS|TLS|EXTRA)'
  env:
    QWEN_CODE_NO_RELAUNCH: "true"
    QWEN_CODE_UNATTENDED_RETRY: ""  # it would retry for ever
  arguments: |
    -o stream-json
    --include-partial-messages
    --safe-mode
    --approval-mode default
    {# Safe mode ignores a list of the tools to keep, so all the others are named. #}
    {% set changing = "exec,edit,write_file,notebook_edit,run_shell_command,monitor,save_memory,enter_worktree,exit_worktree,enter_plan_mode,exit_plan_mode" %}
    {% set delegating = "agent,list_agents,send_message,create_sub_session,workflow,skill,task_stop,tool_call,tool_search" %}
    {% set scheduling = "cron_create,cron_list,cron_delete,loop_wakeup,get_goal,update_goal" %}
    {% set others = "read_mcp_resource,zoom_image,report_findings,record_artifact,web_search" %}
    {% set reading = "Read(**/.env),Read(**/.env.*)" if reads else "read_file,grep_search,glob,list_directory" %}
    --exclude-tools {{ ([changing, delegating, scheduling, others, reading] + ([] if web else ["web_fetch"])) | join(",") | q }}
    {% if web %}--allowed-tools web_fetch{% endif %}
    ? --chat-recording=false
    ? --system-prompt {{ (system ~ ' In the message, read "\\@" as "@".') | q }}
    {% if model %}-m {{ model | q }}{% endif %}

kiro:
  command: [kiro-cli]
  transport: acp
  names: [Kiro]
  install: "Install the Kiro CLI from kiro.dev."
  login: 'Run "kiro-cli login" to sign in.'
  keys: [KIRO_API_KEY]
  forbid: [--trust-all-tools, --trust-tools, -a]
  arguments: |
    acp
    {% if effort != "medium" %}? --effort {{ effort }}{% endif %}
    {% if model %}--model {{ model | q }}{% endif %}

agy:
  parser: agy
  family: google
  names: [Antigravity, agy, Gemini, Google]
  install: "Install the Antigravity CLI from antigravity.google."
  login: 'Run "agy" once to sign in.'
  keys: [GEMINI_API_KEY, GOOGLE_API_KEY]
  least_version: 1.1.8  # the first with JSON output, by third parties' reports
  reads: false  # it has no read-only mode that holds
  forbid: [--dangerously-skip-permissions, --add-dir]
  arguments: |
    --input-format stream-json
    --output-format stream-json
    ? --print-timeout 24h
    {% if effort != "medium" %}? --effort {{ "high" if effort == "max" else effort }}{% endif %}
    {% if model %}--model {{ model | q }}{% endif %}

ollama:
  transport: ollama
  install: "Install it from ollama.com, or set tools.ollama.base_url."
  names: [Ollama]
  reads: false
  local: true
  picked: false
  needs_model: true
  takes_temperature: true

llm:
  parser: llm
  install: 'Install it with "pipx install llm".'
  login: 'Run "llm keys set PROVIDER" to give it a key.'
  reads: false
  local: true
  picked: false
  takes_temperature: true
  forbid: [--tool, -T, --functions]
  arguments: |
    prompt
    ? --no-log
    ? --usage
    {% if schema %}? --schema {{ schema | q }}{% endif %}
    {% if temperature is not none %}-o temperature {{ temperature }}{% endif %}
    {% if model %}-m {{ model | q }}{% endif %}

anthropic:
  transport: anthropic
  family: anthropic
  names: [Claude, Anthropic, Opus, Sonnet, Haiku]
  login: "Set ANTHROPIC_API_KEY in the environment or in .env."
  keys: [ANTHROPIC_API_KEY]
  model: claude-sonnet-5-6
  reads: false
  picked: false
  takes_temperature: true

openai:
  transport: openai
  family: openai
  names: [ChatGPT, OpenAI, GPT]
  login: "Set OPENAI_API_KEY in the environment or in .env."
  keys: [OPENAI_API_KEY]
  reads: false
  picked: false
  needs_model: true
  takes_temperature: true
