config:
  policies:
    shop:
      mode: Audit
      match: [{groups: [example.com]}]
