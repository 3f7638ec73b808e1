# Its issuer comes from `helm install web examples/shop`.
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: sample
spec:
  secretName: sample-tls
  dnsNames: [a.example.com]
  privateKey: {algorithm: ECDSA}
  issuerRef: {name: web}
