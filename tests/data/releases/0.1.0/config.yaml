debaters: [codex, gemini]
judge: claude
rounds: 1
effort: high
timeout: 1200
prompts: prompts
retry: {attempts: 3, delay: 2}
limits: {context: 600 KB, reply: 2 MB}
review:
  critics: [claude, gemini]
  strategist: codex
  judge: gemini
  critic_rounds: 2
  strategist_rounds: 3
  lenses: [security, prompts/lenses/simplicity.md]
personas:
  analytical: You trust only benchmarks.
  ethical: prompts/personas/ethical.md
notification: {enabled: false, command: [notify-send]}
tools:
  codex: {model: a-model, args: [--profile, work]}
  mybot:
    command: [mybot, --quiet]
    input: file
    transport: headless
    timeout: 600
    env: {MODE: plain}
    keys: [MYBOT_KEY]
    reads: false
  local: {transport: ollama, base_url: "http://127.0.0.1:1", model: small, temperature: 0.2, context_window: 4096}
