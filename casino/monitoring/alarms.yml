# Prometheus alerting rules. They expect the scrape job of docs/monitoring.md.
groups:
  - name: casino
    rules:
      - alert: CasinoDown
        expr: up{job="casino"} == 0
        for: 1m
        annotations:
          summary: A web process or the database is down.
      - alert: CasinoClocksStopped
        # The 10 seconds count from the scrape, so that the scrape interval plays no part.
        expr: >-
          min(timestamp(casino_job_last_success_timestamp_seconds{task="tick"})
          - casino_job_last_success_timestamp_seconds{task="tick"}) > 10
        annotations:
          summary: The worker, beat or Redis is down, or was never started.
      - alert: CasinoClocksLate
        expr: >-
          histogram_quantile(0.99, sum by (le) (rate(casino_timer_lateness_seconds_bucket{kind="table"}[5m]))) > 0.25
        annotations:
          summary: The tables' clocks are falling behind.
      - alert: CasinoJournalBehind
        expr: max(casino_journal_lag_seconds) > 60
        annotations:
          summary: The journal is behind, and so are webhooks and the periodic audit.
      - alert: CasinoRequestsFailing
        expr: sum by (instance) (rate(casino_responses_total{status=~"5.."}[5m])) > 0
        annotations:
          summary: Requests are failing.
      - alert: CasinoJobFailing
        expr: max by (task) (increase(casino_job_failures_total[15m])) > 0
        annotations:
          summary: A periodic job is failing. The log says where.
      - alert: CasinoAlertsOpen
        expr: max(casino_open_alerts) > 0
        annotations:
          summary: An alert in the admin needs attention.
      - alert: CasinoWalletFailing
        expr: sum by (brand) (increase(casino_wallet_calls_total{outcome="unknown"}[5m])) > 5
        annotations:
          summary: A brand's wallet is not answering, so its players cannot bet.
      - alert: CasinoWalletOwed
        expr: max by (brand, state) (casino_wallet_undelivered_seconds) > 300
        annotations:
          summary: Wins or rollbacks have not reached a brand's wallet.
      - alert: CasinoWebhooksBehind
        expr: max by (endpoint) (casino_webhook_lag_seconds) > 300
        annotations:
          summary: A webhook endpoint is failing, or cannot keep up. The admin shows each attempt.
