package lab

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

type volume struct {
	cluster *Cluster
	source  corev1.Volume
	dir     string
	files   map[string]string
}

// sync swaps all files at once, through a link, as the kubelet does.
func (v *volume) sync(ctx context.Context) error {
	files, err := v.read(ctx)
	if err != nil || maps.Equal(files, v.files) {
		return err
	}
	next, err := os.MkdirTemp(v.dir, "..")
	if err != nil {
		return err
	}
	for name, content := range files {
		err = errors.Join(err, os.WriteFile(filepath.Join(next, name), []byte(content), 0o600))
		_ = os.Symlink(filepath.Join("..data", name), filepath.Join(v.dir, name))
	}
	v.files = files
	return errors.Join(err, os.Symlink(next, next+".link"), os.Rename(next+".link", filepath.Join(v.dir, "..data")))
}

func (v *volume) read(ctx context.Context) (map[string]string, error) {
	core := v.cluster.Kube.CoreV1()
	switch {
	case v.source.Secret != nil:
		secret, err := core.Secrets(Namespace).Get(ctx, v.source.Secret.SecretName, metav1.GetOptions{})
		if err != nil {
			return nil, err
		}
		files := map[string]string{}
		for name, content := range secret.Data {
			files[name] = string(content)
		}
		return files, nil
	case v.source.ConfigMap != nil && v.files == nil:
		configMap, err := core.ConfigMaps(Namespace).Get(ctx, v.source.ConfigMap.Name, metav1.GetOptions{})
		if err != nil {
			return nil, err
		}
		return configMap.Data, nil
	}
	// The config is read once, and an emptyDir has nothing to follow.
	return v.files, nil
}
