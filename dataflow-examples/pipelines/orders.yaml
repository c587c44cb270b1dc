# yaml-language-server: $schema=../../dataflow-extensions/pipeline/src/main/resources/dev/dataflow/pipeline/pipeline.schema.json
label: Keep a table of the shop's orders
engine:
  interval: ${ORDERS_INTERVAL:15m}
watermark:
  start: 2020-01-01T00:00:00Z
  next: "{{ orders.updated_at }}"
  overlap: 5m
handlers:
  orders:
    type: http
    http:
      url: ${SHOP_URL:http://localhost:8080}/orders
      query_params: {updated_since: "{{ watermark }}"}
      results_path: data
      pagination: {type: cursor, param: after, path: meta.next}
  store:
    type: jdbc
    jdbc:
      table: orders
      key: id
      create: true
      fields:
        id: "{{ orders.id }}"
        customer: "{{ orders.customer.name }}"
        total: "{{ orders.total }}"
