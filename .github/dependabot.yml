version: 2
updates:
  - package-ecosystem: github-actions
    directory: /
    schedule:
      interval: monthly
    groups:
      actions:
        patterns: ["*"]

  - package-ecosystem: pip
    directory: /tests
    schedule:
      interval: monthly
    groups:
      development:
        patterns: ["*"]

  # One pull request for each harness, so that a failure names the release that broke Recall.
  - package-ecosystem: npm
    directory: /tests/e2e
    schedule:
      interval: weekly
