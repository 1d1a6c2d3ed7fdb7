agents: [codex, claude]
repetitions: 3
cases:
  - id: version-flag
    prompt: Add a --version flag, and mention it in the README.
    graders:
      - command: npm test
      - file: README.md
        contains: --version
      - judge: reviewer
        criteria: The version is read from one place.
