stages: [test, publish, deploy]

variables:
  # The upgrade test builds earlier releases from the history.
  GIT_DEPTH: "0"

workflow:
  rules:
    - if: $CI_MERGE_REQUEST_IID || $CI_COMMIT_TAG || $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH

.tools:
  image:
    name: mambaorg/micromamba:2-debian13
    docker: { user: root }
  before_script:
    - &install-tools |
      micromamba create -y -q -p /opt/tools --override-channels -c conda-forge nodejs=24 kubernetes-helm git
      export PATH=/opt/tools/bin:$PATH

# The engine runs inside the job, on a privileged runner. As a service, it would put kind's ports on another loopback.
.docker:
  extends: .tools
  before_script:
    - *install-tools
    - apt-get update -qq
    - apt-get install -y -qq --no-install-recommends docker.io docker-cli docker-buildx iptables ca-certificates
    - .ci/start-docker "$CI_BUILDS_DIR/docker-$CI_JOB_ID"

.release:
  rules:
    - if: $CI_COMMIT_TAG =~ /^v/
  variables:
    REGISTRY_USER: $CI_REGISTRY_USER
    REGISTRY_PASSWORD: $CI_REGISTRY_PASSWORD

# With Docker answering, Vitest and Playwright run against kind and the real images.
test:
  extends: .docker
  stage: test
  timeout: 90m
  interruptible: true
  script:
    - npm test
  artifacts:
    when: on_failure
    paths: ["**/test-results"]

publish:
  extends: [.docker, .release]
  stage: publish
  script:
    - .ci/release publish "$CI_REGISTRY_IMAGE" "$CI_COMMIT_TAG"

deploy:
  extends: [.tools, .release]
  stage: deploy
  environment: production
  resource_group: production
  script:
    - .ci/release deploy "$CI_REGISTRY_IMAGE" "$CI_COMMIT_TAG"
