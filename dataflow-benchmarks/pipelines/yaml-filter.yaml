label: Copy the orders that have a quantity
handlers:
  orders:
    type: file
    file: {path: "{{ options.from }}"}
  positive:
    type: filter
    filter: {expression: "{{ orders.quantity }} > 0"}
  out:
    type: file
    file: {path: "{{ options.to }}"}
