- id: symbound
  name: check the mathematics
  description: Checks each displayed equation of LaTeX, Markdown and notebook files, and fails on a refuted step.
  entry: symbound check --quiet
  language: python
  files: \.(tex|md|ipynb)$
  require_serial: true
