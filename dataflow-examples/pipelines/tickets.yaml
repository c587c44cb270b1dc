# yaml-language-server: $schema=../../dataflow-extensions/pipeline/src/main/resources/dev/dataflow/pipeline/pipeline.schema.json
label: Pass urgent new tickets on
engine:
  interval: ${TICKETS_INTERVAL:24h}
  log: {level: info, static_fields: {app: sync}}
handlers:
  tickets:
    type: http
    http:
      url: ${HELPDESK_URL:http://localhost:8080}/tickets
      query_params: {since: 24h}
      headers: {Authorization: "Bearer ${TOKEN}"}
      timeout: 15s
      retries: 3
      retry_interval: 30s
  only-new:
    type: filter
    filter:
      expression: '{{ tickets.status }} == "new" && ({{ tickets.rank }} > 2 || {{ tickets.vip }} == true)'
  save:
    type: http
    http:
      url: ${ARCHIVE_URL:http://localhost:8082}/save/{{ tickets.id }}
      method: POST
      body: '{"text": {{ tickets.description }}}'
      parallel_run: true
