- id: symbound
  name: check the mathematics
  description: Checks each displayed equation of LaTeX, Markdown and notebook files, and fails on a refuted step.
  entry: symbound check --quiet
  language: python
  files: (?i)(\.(tex|ltx|latex|md|markdown|qmd|rmd|mdx|txt|ipynb)|(^|/)symbound\.toml)$
  require_serial: true
