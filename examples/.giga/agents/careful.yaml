description: Works in small steps, and proves each one.
harness: claude
instructions: Change one thing at a time, and run the tests after each.
checks: npm test
fix_attempts: 2
timeout: 1800
