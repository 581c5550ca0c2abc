site_name: EvalHub
site_description: Score language systems, see where they differ, label why, and export it all.
hooks: [tools/manual/mkdocs_hooks.py]

theme:
  name: material
  # The built manual asks no other host for anything, and can be opened from disk.
  font: false
  favicon: static/favicon.svg
  logo: static/favicon.svg
  features: [navigation.tabs, navigation.footer, content.code.copy, search.highlight]
  palette:
    - {media: "(prefers-color-scheme: light)", scheme: default, primary: white, accent: indigo}
    - {media: "(prefers-color-scheme: dark)", scheme: slate, primary: black, accent: indigo}
use_directory_urls: false
extra_css: [manual.css]

markdown_extensions:
  - tables
  - pymdownx.superfences
  - toc: {permalink: true}

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

nav:
  - Start: index.md
  - Tutorials:
      - tutorials/first-steps.md
      - tutorials/compare-models.md
      - tutorials/track-training.md
      - tutorials/campaign.md
  - Guides:
      - Bring your data:
          - guides/importing/importing.md
          - guides/importing/uploading.md
          - guides/importing/without-references.md
          - guides/importing/outside-scores.md
          - guides/importing/data-frames.md
          - guides/importing/google-translate.md
      - Compare systems:
          - guides/analysing/analysis.md
          - guides/analysing/long-answers.md
          - guides/analysing/exploring.md
          - guides/analysing/standings.md
          - guides/analysing/agreement.md
      - Follow training:
          - guides/training/training-runs.md
          - guides/training/client.md
          - guides/training/checking.md
      - Label with a team:
          - guides/labelling/labelling.md
          - guides/labelling/sessions.md
          - guides/labelling/rating.md
          - guides/labelling/reports.md
          - guides/labelling/outside-ratings.md
          - guides/labelling/model-raters.md
      - Score with models:
          - guides/models/neural.md
          - guides/models/comet.md
          - guides/models/judge.md
          - guides/models/judge-endpoints.md
          - guides/models/judge-on-a-site.md
          - guides/models/checking-a-judge.md
      - Evaluate other tasks:
          - guides/tasks/speech.md
          - guides/tasks/oie.md
          - guides/tasks/ranking.md
          - guides/tasks/correction.md
          - guides/tasks/adaptation.md
          - guides/tasks/interactive.md
      - Run a site:
          - guides/hosting/accounts.md
          - guides/hosting/public-benchmarks.md
          - guides/hosting/hosting.md
          - guides/hosting/backups.md
      - guides/extending.md
      - guides/vizseq.md
  - Reference:
      - reference/terms.md
      - reference/commands.md
      - reference/metric-list.md
      - reference/metrics.md
      - File formats:
          - reference/formats/format-list.md
          - reference/formats/tables.md
          - reference/formats/text-formats.md
          - reference/formats/harness-logs.md
          - reference/formats/batches.md
          - reference/formats/wmt-layout.md
      - reference/statistics.md
      - reference/rest.md
      - reference/configuration.md
      - reference/performance.md
  - Project:
      - CHANGELOG.md
      - CONTRIBUTING.md
      - reference/architecture.md
