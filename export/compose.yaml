# tlstm export en --output export/models/parser
# docker compose -f export/compose.yaml up --wait
services:
  parser:
    image: tensorflow/serving:2.19.1
    # The image is built for x86-64 only. Docker has to emulate that on an ARM machine.
    platform: linux/amd64
    entrypoint: tensorflow_model_server
    command:
      - --port=8500
      - --rest_api_port=8501
      - --rest_api_timeout_in_ms=120000
      - --model_config_file=/config/models.config
      - --enable_batching=true
      - --batching_parameters_file=/config/batching.config
    # TF Serving has no authentication, so only this machine may reach it.
    ports:
      - "127.0.0.1:8500:8500"
      - "127.0.0.1:8501:8501"
    volumes:
      - ./models:/models:ro
      - ./models.config:/config/models.config:ro
      - ./batching.config:/config/batching.config:ro
    # The REST port opens last, once the model is loaded and warm. The image has bash, but no curl.
    healthcheck:
      test: ["CMD", "bash", "-c", "exec 3<>/dev/tcp/127.0.0.1/8501"]
      interval: 2s
      start_period: 5m
    restart: unless-stopped
