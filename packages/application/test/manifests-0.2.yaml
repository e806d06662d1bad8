# Every Application in the docs and examples of release 0.2, named after its page, with a template added where it had none.
# Never edit this file: later releases prove with it that they still take these manifests.
apiVersion: delivion.io/alpha1
kind: Application
metadata:
  name: readme-1
spec:
  replicas: 2
  database: true
  externalsecret: https://secrets.example/shop.json
  ingress:
    host: shop.example.com
  healthCheck: /healthz
  release:
    command:
      - python
      - manage.py
      - migrate
    rollback: true
  processes:
    worker:
      command:
        - python
        - manage.py
        - work
  template:
    spec:
      containers:
        - name: web
          image: registry.example/shop:42
          ports:
            - containerPort: 8000
---
apiVersion: delivion.io/alpha1
kind: Application
metadata:
  name: examples-kustomize-1
spec:
  template:
    spec:
      containers:
        - name: nginx
          image: nginx:1.27
          ports:
            - containerPort: 80
---
apiVersion: delivion.io/alpha1
kind: Application
metadata:
  name: examples-page-1
spec:
  replicas: 1
  template:
    spec:
      volumes:
        - name: html
          emptyDir: {}
      initContainers:
        - name: write
          image: busybox
          imagePullPolicy: IfNotPresent
          env:
            - name: TITLE
              value: Hello from Berth
            - name: SIZE
              value: "48"
          command:
            - sh
            - -c
            - |
              title=$(printf %s "$TITLE" | sed 's/&/\&amp;/g; s/</\&lt;/g')
              printf '<!doctype html><meta charset="utf-8"><title>%s</title><h1 style="font-size: %dpx">%s</h1>\n' \
                "$title" "$SIZE" "$title" > /html/index.html
          volumeMounts:
            - name: html
              mountPath: /html
      containers:
        - name: nginx
          image: nginx:1.27
          ports:
            - containerPort: 80
          volumeMounts:
            - name: html
              mountPath: /usr/share/nginx/html
---
apiVersion: delivion.io/alpha1
kind: Application
metadata:
  name: examples-shop-application-1
spec:
  displayName: Example shop
  replicas: 2
  ingress:
    host: shop.localhost
  service:
    ports:
      - port: 80
        targetPort: 8000
  healthCheck: /healthz
  database: true
  externalsecret: https://secrets.example/shop.json
  release:
    command:
      - node
      - shop.mjs
      - migrate
    rollback: true
  processes:
    worker:
      command:
        - node
        - shop.mjs
        - work
    audit:
      command:
        - node
        - shop.mjs
        - audit
      schedule: 0 2 * * *
  template:
    spec:
      containers:
        - name: web
          image: localhost/berth-example:1
          ports:
            - containerPort: 8000
          env:
            - name: TITLE
              value: Example shop
---
apiVersion: delivion.io/alpha1
kind: Application
metadata:
  name: examples-two-containers-1
spec:
  template:
    spec:
      terminationGracePeriodSeconds: 2
      volumes:
        - name: html
          emptyDir: {}
      containers:
        - name: nginx
          image: nginx:1.27
          ports:
            - containerPort: 80
          readinessProbe:
            httpGet:
              path: /
              port: 80
            periodSeconds: 2
          volumeMounts:
            - name: html
              mountPath: /usr/share/nginx/html
        - name: writer
          image: busybox
          imagePullPolicy: IfNotPresent
          command:
            - sh
            - -c
            - while true; do date -u > /html/index.html; sleep 1; done
          volumeMounts:
            - name: html
              mountPath: /html
---
apiVersion: delivion.io/alpha1
kind: Application
metadata:
  name: examples-web-with-database-1
spec:
  replicas: 2
  database: true
  template:
    spec:
      containers:
        - name: nginx
          image: nginx:1.27
          ports:
            - containerPort: 80
---
apiVersion: delivion.io/alpha1
kind: Application
metadata:
  name: examples-web-1
spec:
  replicas: 2
  template:
    spec:
      containers:
        - name: nginx
          image: nginx:1.27
          ports:
            - containerPort: 80
---
apiVersion: delivion.io/alpha1
kind: Application
metadata:
  name: clusters-1
spec:
  commonLabels:
    team: shop
  commonAnnotations:
    example.org/owner: shop-team
  template: { spec: { containers: [{ name: web, image: "shop:1", ports: [{ containerPort: 8000 }] }] } }
---
apiVersion: delivion.io/alpha1
kind: Application
metadata:
  name: clusters-2
spec:
  service:
    type: LoadBalancer
    ports:
      - port: 80
        targetPort: 8000
    annotations:
      service.beta.kubernetes.io/aws-load-balancer-scheme: internal
    loadBalancerSourceRanges:
      - 192.0.2.0/24
  template: { spec: { containers: [{ name: web, image: "shop:1", ports: [{ containerPort: 8000 }] }] } }
---
apiVersion: delivion.io/alpha1
kind: Application
metadata:
  name: clusters-3
spec:
  database:
    spec:
      storageClassName: gp3
      pod:
        nodeSelector:
          pool: data
        tolerations:
          - key: data
            operator: Exists
        priorityClassName: high
  template: { spec: { containers: [{ name: web, image: "shop:1", ports: [{ containerPort: 8000 }] }] } }
---
apiVersion: delivion.io/alpha1
kind: Application
metadata:
  name: database-options-1
spec:
  database:
    spec:
      extensions:
        - vector
      roles:
        analyst:
          access: read
        ci:
          access: write
          createDatabase: true
      pooler: true
      maxDisksize: 100Gi
      locale: de-DE
      resources:
        limits:
          memory: 4Gi
  template: { spec: { containers: [{ name: web, image: "shop:1", ports: [{ containerPort: 8000 }] }] } }
---
apiVersion: delivion.io/alpha1
kind: Application
metadata:
  name: database-1
spec:
  database:
    spec:
      clustersize: 3
      disksize: 10Gi
      archive:
        url: s3://bucket/prefix
        credentialsSecretRef:
          name: s3
  template: { spec: { containers: [{ name: web, image: "shop:1", ports: [{ containerPort: 8000 }] }] } }
---
apiVersion: delivion.io/alpha1
kind: Application
metadata:
  name: database-2
spec:
  database:
    spec:
      existingSecret:
        name: orders-app
  template: { spec: { containers: [{ name: web, image: "shop:1", ports: [{ containerPort: 8000 }] }] } }
---
apiVersion: delivion.io/alpha1
kind: Application
metadata:
  name: dependencies-1
spec:
  dependencies:
    cache:
      manifest:
        apiVersion: example.org/v1
        kind: Cache
        spec:
          size: 2
          writeConnectionSecretToRef:
            name: shop-cache
      connectionSecret:
        name: shop-cache
        prefix: CACHE_
  template: { spec: { containers: [{ name: web, image: "shop:1", ports: [{ containerPort: 8000 }] }] } }
---
apiVersion: delivion.io/alpha1
kind: Application
metadata:
  name: dependencies-2
spec:
  dependencies:
    postgres:
      manifest:
        apiVersion: postgresql.cnpg.io/v1
        kind: Cluster
        spec:
          instances: 3
          storage:
            size: 10Gi
  database:
    spec:
      existingSecret:
        name: shop-postgres-app
  template: { spec: { containers: [{ name: web, image: "shop:1", ports: [{ containerPort: 8000 }] }] } }
---
apiVersion: delivion.io/alpha1
kind: Application
metadata:
  name: dependencies-3
spec:
  dependencies:
    postgres:
      manifest:
        apiVersion: database.example.org/v1alpha1
        kind: PostgreSQLInstance
        spec:
          parameters:
            storageGB: 20
          writeConnectionSecretToRef:
            name: shop-postgres
  database:
    spec:
      existingSecret:
        name: shop-postgres
  template: { spec: { containers: [{ name: web, image: "shop:1", ports: [{ containerPort: 8000 }] }] } }
---
apiVersion: delivion.io/alpha1
kind: Application
metadata:
  name: guides-production-1
spec:
  replicas: 2
  healthCheck: /healthz
  release:
    command:
      - python
      - manage.py
      - migrate
    rollback: true
  database:
    spec:
      clustersize: 3
      disksize: 20Gi
      maxDisksize: 100Gi
      resources:
        requests:
          cpu: 500m
          memory: 2Gi
        limits:
          memory: 2Gi
      archive:
        url: s3://bucket/prod
        region: eu-central-1
        credentialsSecretRef:
          name: s3
  notify:
    urlSecretRef:
      name: chat
      key: url
  template:
    spec:
      containers:
        - name: web
          image: registry.example/shop:42
          ports:
            - containerPort: 8000
          resources:
            requests:
              cpu: 100m
              memory: 256Mi
            limits:
              memory: 256Mi
---
apiVersion: delivion.io/alpha1
kind: Application
metadata:
  name: monitoring-1
spec:
  notify:
    urlSecretRef:
      name: chat
      key: url
  template: { spec: { containers: [{ name: web, image: "shop:1", ports: [{ containerPort: 8000 }] }] } }
---
apiVersion: delivion.io/alpha1
kind: Application
metadata:
  name: recovery-1
spec:
  database:
    spec:
      archive:
        url: s3://bucket/prefix
        region: eu-central-1
        credentialsSecretRef:
          name: s3
  template: { spec: { containers: [{ name: web, image: "shop:1", ports: [{ containerPort: 8000 }] }] } }
---
apiVersion: delivion.io/alpha1
kind: Application
metadata:
  name: recovery-2
spec:
  database:
    spec:
      restoreFrom:
        application: shop
        time: latest
        namespace: prod
        archive:
          url: s3://bucket/prefix
          region: eu-central-1
          credentialsSecretRef:
            name: prod-reader
  template: { spec: { containers: [{ name: web, image: "shop:1", ports: [{ containerPort: 8000 }] }] } }
---
apiVersion: delivion.io/alpha1
kind: Application
metadata:
  name: releases-1
spec:
  healthCheck: /healthz
  release:
    command:
      - python
      - manage.py
      - migrate
    rollback: true
  processes:
    worker:
      command:
        - python
        - manage.py
        - work
      replicas: 2
    nightly:
      command:
        - python
        - manage.py
        - tidy
      schedule: 0 2 * * *
      timeZone: Europe/Berlin
  database: true
  template:
    spec:
      containers:
        - name: web
          image: shop:42
          ports:
            - containerPort: 8000
---
apiVersion: delivion.io/alpha1
kind: Application
metadata:
  name: secret-sources-1
spec:
  externalsecret:
    secretRef:
      name: shop-from-store
  template: { spec: { containers: [{ name: web, image: "shop:1", ports: [{ containerPort: 8000 }] }] } }
---
apiVersion: delivion.io/alpha1
kind: Application
metadata:
  name: secret-sources-2
spec:
  externalsecret:
    url: https://vault.example/v1/secret/data/shop
    vault:
      role: shop
  template: { spec: { containers: [{ name: web, image: "shop:1", ports: [{ containerPort: 8000 }] }] } }
---
apiVersion: delivion.io/alpha1
kind: Application
metadata:
  name: secret-sources-3
spec:
  externalsecret:
    url: https://gitlab.example/api/v4/projects/42/repository/files/shop.env?ref=main
    headers:
      - name: PRIVATE-TOKEN
        secretRef:
          name: reader
          key: token
    path: content
    decode: base64
    type: dotenv
  template: { spec: { containers: [{ name: web, image: "shop:1", ports: [{ containerPort: 8000 }] }] } }
---
apiVersion: delivion.io/alpha1
kind: Application
metadata:
  name: secret-sources-4
spec:
  externalsecret:
    url: https://api.github.com/repos/OWNER/REPOSITORY/contents/shop.env
    tokenSecretRef:
      name: reader
      key: token
    headers:
      - name: Accept
        value: application/vnd.github+json
    path: content
    decode: base64
    type: dotenv
  template: { spec: { containers: [{ name: web, image: "shop:1", ports: [{ containerPort: 8000 }] }] } }
---
apiVersion: delivion.io/alpha1
kind: Application
metadata:
  name: secret-sources-5
spec:
  externalsecret:
    url: https://store.example/v1/secrets/shop
    headers:
      - name: X-Api-Key
        secretRef:
          name: reader
          key: token
    path: value
    decode: text
    type: dotenv
  template: { spec: { containers: [{ name: web, image: "shop:1", ports: [{ containerPort: 8000 }] }] } }
---
apiVersion: delivion.io/alpha1
kind: Application
metadata:
  name: secrets-1
spec:
  externalsecret: https://secrets.example/shop.json
  template: { spec: { containers: [{ name: web, image: "shop:1", ports: [{ containerPort: 8000 }] }] } }
---
apiVersion: delivion.io/alpha1
kind: Application
metadata:
  name: secrets-2
spec:
  externalsecret:
    url: https://secrets.shop.svc:8080/shop.json
    tokenSecretRef:
      name: secrets-tokens
      key: shop.json
    caSecretRef:
      name: secrets-tls
      key: ca.crt
  template: { spec: { containers: [{ name: web, image: "shop:1", ports: [{ containerPort: 8000 }] }] } }
---
apiVersion: delivion.io/alpha1
kind: Application
metadata:
  name: tutorial-1
spec:
  ingress:
    host: store.localhost
  healthCheck: /healthz
  release:
    command:
      - node
      - shop.mjs
      - migrate
    rollback: true
  processes:
    worker:
      command:
        - node
        - shop.mjs
        - work
  database:
    spec:
      archive:
        url: s3://archive/berth
        endpoint: https://s3.default.svc:8443
        credentialsSecretRef:
          name: s3
        caSecretRef:
          name: s3
          key: ca.crt
  template:
    spec:
      containers:
        - name: web
          image: localhost/berth-example:1
          ports:
            - containerPort: 8000
          env:
            - name: GREETING
              value: Hello
            - name: PAYMENT_API_KEY
              value: not-a-real-key
