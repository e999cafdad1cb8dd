# Posts the results of github-check.yml as a comment and a commit status, for pull requests from forks too.
# Copy it to .github/workflows/ on the default branch.
#
# GitHub always runs this file as the default branch has it. It checks nothing out and `--to` reads no config, so the
# pull request's author cannot reach the token or say where it goes. All that they supply is the results file, as data.
name: shadercost comment

on:
  workflow_run:
    workflows: [shadercost]
    types: [completed]

permissions:
  actions: read
  pull-requests: write
  statuses: write

concurrency:
  group: shadercost-comment-${{ github.event.workflow_run.head_repository.id }}-${{ github.event.workflow_run.head_branch }}

jobs:
  post:
    if: github.event.workflow_run.event == 'pull_request' && github.event.workflow_run.conclusion != 'cancelled'
    runs-on: ubuntu-24.04
    steps:
      - name: Install shadercost
        env:
          PACKAGE: ${{ vars.SHADERCOST_DEB_URL }}
        run: |
          curl --fail --silent --show-error --location --output "$RUNNER_TEMP/shadercost.deb" "$PACKAGE"
          sudo apt-get update
          sudo apt-get install --yes "$RUNNER_TEMP/shadercost.deb"

      - uses: actions/download-artifact@v4
        with:
          name: shadercost
          path: ${{ runner.temp }}/shadercost
          run-id: ${{ github.event.workflow_run.id }}
          github-token: ${{ github.token }}

      - name: Post
        env:
          GITHUB_TOKEN: ${{ github.token }}
          REPORT_URL: ${{ github.event.workflow_run.html_url }}
        run: shadercost post "$RUNNER_TEMP/shadercost/results.json" --to github --report-url "$REPORT_URL"
