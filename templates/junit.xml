<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="aided" tests="{{ tests.len() }}" failures="{{ failures }}" errors="0">
  <testsuite name="{{ self::printable(subject) }}" tests="{{ tests.len() }}" failures="{{ failures }}" errors="0" skipped="0">
  {%- for (name, check) in tests %}
    <testcase classname="{{ class }}" name="{{ name }}">
    {%- if check.verdict == Verdict::Pass %}
      <system-out>{{ self::printable(check.statement) }}: {{ self::printable(check.reason) }}{% for proviso in provisos %} {{ self::printable(proviso) }}{% endfor %}</system-out>
    {%- else %}
      <failure type="{{ check.verdict.name() }}" message="{{ check.verdict.name() }}: {{ self::printable(check.statement) }}">{{ check.verdict.name() }}: {{ name }}
Rule: {{ self::printable(check.statement) }}
{{ self::printable(check.reason) }}{% for proviso in provisos %} {{ self::printable(proviso) }}{% endfor %}</failure>
    {%- endif %}
    </testcase>
  {%- endfor %}
  </testsuite>
</testsuites>

