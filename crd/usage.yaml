# Generated from packages/application by `npm run generate`.
apiVersion: v1
kind: ConfigMap
metadata:
  name: berth-usage
data:
  application: |
    An Application runs a pod template as a Deployment, with a Service when a container declares a port.
    It can bring its own Postgres cluster, and turn a JSON, YAML or dotenv document into a Secret.

      apiVersion: delivion.io/alpha1
      kind: Application
      metadata: {name: shop}
      spec:
        replicas: 2
        database: true
        externalsecret: https://secrets.example/shop.json
        template:
          spec:
            containers:
              - {name: web, image: nginx:1.27, ports: [{containerPort: 80}]}

    With a database, every container gets DATABASE_URL and the PG* and POSTGRES_* variables.
    The document's keys become variables, and files under /external-secret.
    The database's data outlives the Application unless database.spec.deletionPolicy is Delete.

    It can make: Deployment, Service, Ingress, StatefulSet, Secret, ConfigMap, PersistentVolumeClaim, ServiceAccount, Role, RoleBinding, PodDisruptionBudget, NetworkPolicy, CronJob, Job.

    Each value of one of these annotations triggers its action once, and status.requests has the outcome:
      delivion.io/restart      restart the pods
      delivion.io/refresh      fetch the external secret
      delivion.io/backup       dump the database
      delivion.io/switchover   make a standby the primary

    Wait for it:  kubectl wait --for=condition=Ready applications.delivion.io/shop
    Every field:  kubectl explain applications.delivion.io --recursive
