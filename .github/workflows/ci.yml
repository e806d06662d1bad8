name: CI

on:
  pull_request:
  push:
    branches: [main]
    tags: ["v*"]

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  test:
    # The runner has a Docker engine, so Vitest and Playwright run against kind and the real images.
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      # The upgrade test builds earlier releases from the history.
      - uses: actions/checkout@v5
        with: { fetch-depth: 0 }
      - uses: actions/setup-node@v5
        with: { node-version: 24, cache: npm }
      - uses: mamba-org/setup-micromamba@v2
      - run: npm test
      - if: failure()
        uses: actions/upload-artifact@v4
        with: { name: playwright, path: "**/test-results" }

  publish:
    if: github.ref_type == 'tag'
    needs: test
    runs-on: ubuntu-24.04
    permissions:
      contents: read
      packages: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with: { node-version: 24 }
      - uses: azure/setup-helm@v4
      - run: .ci/release publish "ghcr.io/$GITHUB_REPOSITORY" "$GITHUB_REF_NAME"
        env:
          REGISTRY_USER: ${{ github.actor }}
          REGISTRY_PASSWORD: ${{ github.token }}

  deploy:
    needs: publish
    runs-on: ubuntu-24.04
    environment: production
    concurrency: production
    permissions:
      contents: read
      packages: read
    steps:
      - uses: actions/checkout@v5
      - uses: azure/setup-helm@v4
      - run: .ci/release deploy "ghcr.io/$GITHUB_REPOSITORY" "$GITHUB_REF_NAME"
        env:
          REGISTRY_USER: ${{ github.actor }}
          REGISTRY_PASSWORD: ${{ github.token }}
          DEPLOY_KUBECONFIG: ${{ secrets.DEPLOY_KUBECONFIG }}
          DEPLOY_VALUES: ${{ vars.DEPLOY_VALUES }}
