package lab

import certutil "k8s.io/client-go/util/cert"

// ServingSecret makes a Secret for tls.existingSecret, and returns the path of its CA.
func (c *Cluster) ServingSecret(name string) string {
	c.T.Helper()
	chain, key, err := certutil.GenerateSelfSignedCertKey(ReleaseName+"."+Namespace+".svc", nil, nil)
	Must(c.T, err)
	path := c.Write("tls.crt", string(chain))
	c.Apply("apiVersion: v1\nkind: Namespace\nmetadata: {name: " + Namespace + "}")
	c.Run("kubectl", "create", "secret", "tls", name, "--namespace", Namespace, "--cert", path, "--key", c.Write("tls.key", string(key)))
	return path
}
