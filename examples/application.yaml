# Installs the chart with Argo CD, from where `make push` put it. cert-manager must be there first.
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: statute
  namespace: argocd
  # Deleting the Application then deletes the webhook configurations too.
  finalizers: [resources-finalizer.argocd.argoproj.io]
spec:
  project: default
  source:
    repoURL: registry.example.com/team/charts
    chart: statute
    targetRevision: 0.4.0
    helm:
      releaseName: statute
      valuesObject:
        config:
          policies:
            argo-cd: {preset: argo-cd, mode: Audit}
  destination:
    server: https://kubernetes.default.svc
    namespace: statute-system
  syncPolicy:
    # With prune, registration.mode: Disabled removes the webhook configurations.
    automated: {prune: true, selfHeal: true}
    syncOptions: [CreateNamespace=true]
