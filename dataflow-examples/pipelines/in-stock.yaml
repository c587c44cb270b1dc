# yaml-language-server: $schema=../../dataflow-extensions/pipeline/src/main/resources/dev/dataflow/pipeline/pipeline.schema.json
label: Copy the products that are in stock to another file
options:
  to: in-stock.csv
handlers:
  products:
    type: file
    file: {path: "{{ options.from }}"}
  in-stock:
    type: filter
    filter: {expression: "{{ products.quantity }} > 0"}
  copy:
    type: file
    file: {path: "{{ options.to }}"}
