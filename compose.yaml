# `docker compose up` starts the server, plays the built-in agents and prints the leaderboard.
# Its page stays at http://127.0.0.1:8080. See docs/install.md.
name: bandit-arena

x-confined: &confined
  cap_drop: [ALL]
  security_opt: [no-new-privileges]

x-client: &client
  <<: *confined
  build: {context: ., dockerfile: docker/Dockerfile, target: client}
  init: true
  environment:
    ARENA_SERVER: server:${ARENA_GRPC_PORT:-50051}
    no_grpc_proxy: server
  depends_on:
    server: {condition: service_healthy}

services:
  server:
    <<: *confined
    build: {context: ., dockerfile: docker/Dockerfile, target: server}
    # Anyone who can reach the server may play, so its ports are published on loopback only.
    command: --listen 0.0.0.0:${ARENA_GRPC_PORT:-50051} --http 0.0.0.0:8080 --access open
    ports:
      # The same inside and out, because the page tells agents where to connect.
      - 127.0.0.1:${ARENA_GRPC_PORT:-50051}:${ARENA_GRPC_PORT:-50051}
      - 127.0.0.1:${ARENA_HTTP_PORT:-8080}:8080
    volumes:
      - results:/data

  rand:
    <<: *client
    command: run --algorithm Rand
  greedy:
    <<: *client
    command: run --algorithm Greedy
  eg:
    <<: *client
    command: run --algorithm EG
  be:
    <<: *client
    command: run --algorithm BE
  adaptive:
    <<: *client
    command: run --algorithm Adaptive
  python:
    <<: *client
    build: {context: ., dockerfile: docker/Dockerfile, target: python-agent}
    profiles: [python]

  leaderboard:
    <<: *client
    command: leaderboard
    depends_on:
      rand: &played {condition: service_completed_successfully}
      greedy: *played
      eg: *played
      be: *played
      adaptive: *played

volumes:
  results:
