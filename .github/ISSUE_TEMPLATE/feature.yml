name: Feature request
description: Something that Recall should do.
labels: [enhancement]
body:
  - type: markdown
    attributes:
      value: Recall uses no network, calls no model and needs only Python's standard library.
  - type: textarea
    id: problem
    attributes:
      label: What were you trying to do, and what got in the way?
    validations:
      required: true
  - type: textarea
    id: proposal
    attributes:
      label: What would help?
  - type: textarea
    id: workaround
    attributes:
      label: What do you do today instead?
