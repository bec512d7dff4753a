version: v2
inputs:
  - directory: ../../proto
managed:
  enabled: true
  override:
    - file_option: go_package
      value: bandit-arena/agent/arenapb
plugins:
  - local: [go, tool, protoc-gen-go]
    out: .
    opt: module=bandit-arena/agent
  - local: [go, tool, protoc-gen-go-grpc]
    out: .
    opt: module=bandit-arena/agent
