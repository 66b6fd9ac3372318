# For `promtool test rules`. Each alarm fires on the first sign of its trouble, and none fires on a healthy casino.
rule_files: [../../casino/monitoring/alarms.yml]
tests:
  - name: healthy
    interval: 1m
    input_series:
      - {series: 'up{job="casino"}', values: 1x5}
      - {series: 'casino_job_last_success_timestamp_seconds{task="tick"}', values: 0+60x5}
      - {series: 'casino_timer_lateness_seconds_bucket{kind="table",le="0.25"}', values: 0+10x5}
      - {series: 'casino_timer_lateness_seconds_bucket{kind="table",le="+Inf"}', values: 0+10x5}
      - {series: casino_journal_lag_seconds, values: 1x5}
      - {series: 'casino_responses_total{status="500"}', values: 0x5}
      - {series: 'casino_job_failures_total{task="audit"}', values: 0x5}
      - {series: casino_open_alerts, values: 0x5}
      - {series: 'casino_webhook_lag_seconds{endpoint="a"}', values: 0 40 0 160 0 1}
    promql_expr_test:
      - {expr: ALERTS, eval_time: 5m, exp_samples: []}
  - name: no worker ever ran, and everything else fails once
    interval: 1m
    input_series:
      - {series: 'up{job="casino"}', values: 1 1 0 0 0 0}
      - {series: 'casino_job_last_success_timestamp_seconds{task="tick"}', values: 0x5}
      - {series: 'casino_timer_lateness_seconds_bucket{kind="table",le="0.25"}', values: 0x5}
      - {series: 'casino_timer_lateness_seconds_bucket{kind="table",le="0.5"}', values: 0 0 0 0 1 1}
      - {series: 'casino_timer_lateness_seconds_bucket{kind="table",le="+Inf"}', values: 0 0 0 0 1 1}
      - {series: casino_journal_lag_seconds, values: 0+20x5}
      - {series: 'casino_responses_total{status="500"}', values: 0 0 0 0 1 1}
      - {series: 'casino_job_failures_total{task="audit"}', values: 0 0 0 0 1 1}
      - {series: casino_open_alerts, values: 0 0 0 0 1 1}
      - {series: 'casino_wallet_calls_total{brand="own",outcome="unknown"}', values: 0 0 0 0 9 9}
      - {series: 'casino_wallet_undelivered_seconds{brand="own",state="queued"}', values: 100+60x5}
      - {series: 'casino_webhook_lag_seconds{endpoint="a"}', values: 100+60x5}
    promql_expr_test:
      - expr: count(count by (alertname) (ALERTS{alertstate="firing"}))
        eval_time: 5m
        exp_samples: [{labels: "{}", value: 10}]
