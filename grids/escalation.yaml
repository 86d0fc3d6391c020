name: escalation
about: >
  Whether each escalation policy keeps its mean risk at or under its bound, over the whole stream
  (risk) and over its last fifth (late_risk). The streams are simulated.
world: escalation
seed: 1
blocks:
  - name: proved
    about: These four policies are proved for streams that do not drift. The last fifth of 1,600 cases holds no calibration case.
    replications: 2000
    base:
      cases: 1600
    sweep:
      stream: [regional, stripes]
      tolerance: [0.02, 0.05, 0.1]
    intervals:
      - {metric: risk, method: se, expect: holds}
      - {metric: risk, method: linear_se, expect: holds}
      - {metric: risk, method: gp_se, expect: holds}
      - {metric: risk, method: renewed_se, expect: holds}
      - {metric: late_risk, method: se, expect: holds}
      - {metric: late_risk, method: linear_se, expect: holds}
      - {metric: late_risk, method: gp_se, expect: holds}
      - {metric: late_risk, method: renewed_se, expect: holds}
  - name: only measured
    about: No proof holds these policies to the tolerance, so a finding speaks for these streams alone.
    replications: 800
    base:
      cases: 3000
    sweep:
      stream: [regional, stripes]
    intervals:
      - {metric: risk, method: adaptive_care}
      - {metric: late_risk, method: static_care}
      - {metric: late_risk, method: adaptive_care}
      - {metric: late_risk, method: linear_care}
  - name: controls
    about: Two negative controls, only measured and broken on purpose. The audit must catch them.
    replications: 250
    base:
      stream: stripes
      cases: 10000
    intervals:
      - {metric: risk, method: naive, expect: fails}
      - {metric: late_risk, method: naive, expect: fails}
      - {metric: late_risk, method: unweighted, expect: fails}
  - name: tracking
    about: >
      tracking_se is the default. From the start of a stream it must keep to the tolerance itself, at any
      length, whether or not the stream drifts and however late the labels come.
    replications: 2000
    sweep:
      stream: [regional, stripes, sudden, gradual]
      cases: [500, 2000, 10000]
      delay: [0, 200]
    intervals:
      - {metric: risk, method: tracking_se, expect: holds}
  - name: stretches
    about: Over a later stretch, its bound is the tolerance and 520 over the number of cases in the stretch.
    replications: 150
    sweep:
      stream: [regional, stripes, sudden, gradual]
    intervals:
      - {metric: late_risk, method: tracking_se, expect: holds}
  - name: recovery
    about: Long after a sudden drift, tracking_se must be back at the tolerance itself.
    replications: 500
    base:
      stream: sudden
      cases: 30000
    intervals:
      - {metric: risk, method: tracking_se, expect: holds}
      - {metric: late_risk, method: tracking_se, limit: 0.05, expect: holds}
  - name: drift
    about: The proof of renewed_se does not cover drift, and the audit must catch that.
    replications: 400
    base:
      cases: 20000
    sweep:
      stream: [sudden, gradual]
    intervals:
      - {metric: risk, method: renewed_se, expect: fails}
