# Posts the results of gitlab-check.yml as a note and a commit status. It is the whole .gitlab-ci.yml of a project of
# its own, to which the authors of merge requests cannot push. Pipeline inputs need GitLab 18.1 or later.
#
# In that project, set:
#   SHADERCOST_IMAGE     an image of yours that has shadercost and curl
#   SHADERCOST_PROJECT   the path of the project that has the shaders, such as acme/game
#   GITLAB_TOKEN         protected and masked: an access token of that project, with the api scope
# and set "Minimum role to use pipeline variables" to "No one allowed". A trigger can then pass nothing but the three
# values below, so it cannot say where the token goes.
spec:
  inputs:
    job: {regex: '^\d+$', default: "0"}
    merge_request: {regex: '^\d+$', default: "0"}
    commit: {regex: '^[0-9a-f]+$', default: "0"}
---
post:
  image: $SHADERCOST_IMAGE
  rules:
    - if: $CI_PIPELINE_SOURCE == "trigger"
  resource_group: post
  variables:
    GIT_STRATEGY: none
  script:
    # The download may redirect to object storage, and curl keeps an Authorization header from other hosts.
    - >-
      curl --fail --silent --show-error --location --output results.json
      --header "Authorization: Bearer $GITLAB_TOKEN"
      "$CI_API_V4_URL/projects/${SHADERCOST_PROJECT//\//%2F}/jobs/$[[ inputs.job ]]/artifacts/shadercost-out/results.json"
    - >-
      shadercost post results.json --to gitlab --repo "$SHADERCOST_PROJECT"
      --change "$[[ inputs.merge_request ]]" --commit "$[[ inputs.commit ]]"
      --report-url "$CI_SERVER_URL/$SHADERCOST_PROJECT/-/jobs/$[[ inputs.job ]]/artifacts/browse"
