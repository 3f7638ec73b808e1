apiVersion: v2
name: shop
description: One certificate, to see whether `helm --wait` waits for it.
version: 0.1.0
