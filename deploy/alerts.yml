# Alerting rules for Prometheus. Name this file in `rule_files`.
groups:
  - name: boardroom
    rules:
      - alert: BoardroomAbsent
        expr: absent(boardroom_database_up)
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: No replica is being scraped.

      - alert: BoardroomDatabaseDown
        expr: boardroom_database_up == 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: A replica cannot write, and its clocks have stopped. Its log names the cause.

      - alert: BoardroomOutOfConnections
        expr: increase(boardroom_database_faults_total{cause="no_connections"}[5m]) > 0
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: Postgres refuses connections. Raise its limit, or lower BOARDROOM_POOL_SIZE.

      - alert: BoardroomSheddingLoad
        expr: sum by (lane) (rate(boardroom_shed_total[5m])) > 1
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: Work is being refused for lack of capacity. Add replicas, unless commits are slow.

      - alert: BoardroomSheddingMoves
        expr: sum(increase(boardroom_shed_total{lane="moves"}[5m])) > 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: Moves are being refused for lack of capacity.

      - alert: BoardroomSlowCommits
        expr: histogram_quantile(0.99, sum by (le) (rate(boardroom_commit_seconds_bucket[5m]))) > 0.5
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: One commit in a hundred takes over half a second.

      - alert: BoardroomLateClocks
        expr: histogram_quantile(0.9, sum by (le) (rate(boardroom_clock_lateness_seconds_bucket[10m]))) > 2
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: One clock in ten runs out more than 2 seconds late.

      - alert: BoardroomInternalErrors
        expr: sum(increase(boardroom_refusals_total{code="internal_error"}[10m])) > 0
        labels: { severity: warning }
        annotations:
          summary: A request met a fault in the server. The log has its stack.

      - alert: BoardroomDamagedRows
        expr: sum by (what) (increase(boardroom_damaged_rows_total[1h])) > 0
        labels: { severity: warning }
        annotations:
          summary: Something stored cannot be read. The log names it, and all else goes on.

      - alert: BoardroomSearchesFallBack
        expr: sum(rate(boardroom_searches_total{outcome!="done"}[15m])) / sum(rate(boardroom_searches_total[15m])) > 0.25
        for: 15m
        labels: { severity: info }
        annotations:
          summary: A quarter of the moves of shark are made by steady. Give it more cores.

      - alert: BoardroomWebhooksFailing
        expr: sum(rate(boardroom_webhook_attempts_total{outcome="failed"}[15m])) / sum(rate(boardroom_webhook_attempts_total[15m])) > 0.25
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: A quarter of webhook attempts fail. Each webhook's deliveries, under /v1/admin/webhooks, say why.

      - alert: BoardroomWebhooksLost
        expr: sum(increase(boardroom_webhook_attempts_total{outcome="given_up"}[1h])) > 0
        labels: { severity: warning }
        annotations:
          summary: A delivery was given up, after three days of failures or an answer of 410. The log names its webhook, which may now be disabled.

      - alert: BoardroomMailFailing
        expr: sum(rate(boardroom_mails_total{outcome!="sent"}[30m])) / sum(rate(boardroom_mails_total[30m])) > 0.9
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: The mail server is taking no mail. The log names the cause, and so does `boardroom mail test`.

      - alert: BoardroomJobsFailing
        expr: sum by (kind) (increase(boardroom_job_faults_total[1h])) > 5
        labels: { severity: warning }
        annotations:
          summary: Jobs of one kind keep failing, and are being tried again. The log has the cause.
