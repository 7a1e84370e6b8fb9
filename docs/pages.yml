# Publishes a Rulewright site on GitHub Pages at every push.
# Copy this to .github/workflows/, and under Settings > Pages, make the source "GitHub Actions".
name: Publish the site

env:
  RULEWRIGHT: "." # where pip finds it: this repository, or else a wheel or a git URL
  GAME: "" # nothing for the whole workbench, or such as: my_game.rules --with tonight.rules

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read
  pages: write
  id-token: write

concurrency: pages

jobs:
  publish:
    runs-on: ubuntu-latest
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: pip install "$RULEWRIGHT"
      - run: xargs rulewright export -o site <<< "$GAME"
      - uses: actions/upload-pages-artifact@v3
        with:
          path: site
      - id: deployment
        uses: actions/deploy-pages@v4
