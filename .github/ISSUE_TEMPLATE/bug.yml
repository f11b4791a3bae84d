name: Bug report
description: Recall did something wrong, or did nothing.
labels: [bug]
body:
  - type: markdown
    attributes:
      value: >-
        Issues are public, and `.recall/` holds your conversations, so read what you paste.
        If a secret got past redaction, follow SECURITY.md instead.
  - type: textarea
    id: problem
    attributes:
      label: What happened, and what did you expect?
    validations:
      required: true
  - type: textarea
    id: steps
    attributes:
      label: Steps to reproduce
  - type: textarea
    id: doctor
    attributes:
      label: Output of `recall doctor`
      description: In Claude Code, run `/recall:doctor`. If it does not run, paste the error.
      render: text
    validations:
      required: true
  - type: input
    id: harness
    attributes:
      label: Harness, its version and your operating system
      placeholder: Claude Code 2.1.358 on macOS 15
    validations:
      required: true
