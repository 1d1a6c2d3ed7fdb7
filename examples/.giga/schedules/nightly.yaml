cron: 0 3 * * 1-5
timezone: Europe/Berlin
workflow: parallel-review
inputs:
  subject: yesterday's commits
