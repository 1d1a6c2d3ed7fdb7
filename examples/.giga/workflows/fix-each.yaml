description: Lists the files that call a deprecated function, has each fixed on its own branch, and merges them.
concurrency: 3
steps:
  - id: find
    run: git grep -l url.parse || true
  - id: fix
    for_each: "{{steps.find.output}}"
    workspace: branch
    agent: implementer
    prompt: Replace url.parse with the URL class in {{item}}.
  - id: merge
    join: [fix]
  - id: test
    run: [npm, test]
outputs:
  changed: "{{steps.merge.output}}"
