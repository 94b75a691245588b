site_name: poker-arena
site_description: A poker tournament simulator for bots
site_dir: build/site
use_directory_urls: false  # so that the built site also opens from the disk
watch: [README.md, CHANGELOG.md, CONTRIBUTING.md, arena, examples]

theme:
  name: material
  font: false
  features: [content.code.copy, navigation.footer, navigation.sections]
  palette:
    - {media: "(prefers-color-scheme: light)", scheme: default, primary: teal}
    - {media: "(prefers-color-scheme: dark)", scheme: slate, primary: teal}

hooks: [scripts/docs_links.py]

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [.]
          options:
            docstring_style: null
            extensions: [scripts/docs_docstrings.py]
            filters: ["!^_"]
            heading_level: 3
            members_order: source
            merge_init_into_class: true
            separate_signature: true
            show_bases: false
            show_if_no_docstring: true
            show_labels: false
            show_root_heading: true
            show_signature_annotations: true
            show_source: false

markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences
  - toc: {permalink: true, toc_depth: 3}

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

nav:
  - Home: index.md
  - Tutorials:
      - tutorials/train-an-agent.md
      - tutorials/run-a-competition.md
      - tutorials/improve-a-heuristic.md
  - Bots:
      - bots.md
      - charts.md
      - protocol.md
  - Games and runs:
      - settings.md
      - games.md
      - results.md
      - reports.md
      - histories.md
  - Improving a bot:
      - comparing.md
      - luck.md
      - leaks.md
      - spots.md
      - tracker.md
      - importing.md
      - calculators.md
  - Competitions:
      - competitions.md
      - submissions.md
      - isolation.md
  - Learning and search:
      - training.md
      - champion.md
      - environments.md
      - observations.md
      - libraries.md
      - datasets.md
      - search.md
      - rollouts.md
  - Reference:
      - api.md
      - performance.md
      - architecture.md
      - repository/CHANGELOG.md
      - repository/CONTRIBUTING.md
