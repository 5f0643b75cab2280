"""The project on disk: git, GitHub, copies of the tree and the sandbox."""
