DIST_TOOLS := $(CACHE)/dist-tools
RELEASE ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo unknown)
ARCHIVE  = dist/karl-$(RELEASE)-linux-x86_64.tar.gz

.PHONY: dist check-dist

dist: build $(DIST_TOOLS)/bin/bwrap
	@test "$(DEVICE)" = cpu || { echo "karl: make dist packs the CPU build only" >&2; exit 1; }
	@$(MAKE) -s "$(PORTABLE_POSTGRES)/installed"
	PATH="$$PATH:$(DIST_TOOLS)/bin" scripts/dist.sh "$(ARCHIVE)" "$(TORCH)" "$(PORTABLE_POSTGRES)"

check-dist: dist
	PATH="$$PATH:$(DIST_TOOLS)/bin" scripts/check-dist.sh "$(ARCHIVE)" "$(CACHE)"

$(DIST_TOOLS)/bin/bwrap:
	micromamba create -y -q -p "$(DIST_TOOLS)" --override-channels -c conda-forge patchelf bubblewrap
