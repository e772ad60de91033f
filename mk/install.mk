# `make install` and `make uninstall` (PREFIX, DESTDIR), `make dist` and `make deb`.

PREFIX ?= /usr/local
INSTALL_FILES = BUILD='$(BUILD)' VERSION='$(VERSION)' packaging/install.sh

.PHONY: install uninstall dist deb

install: all
	$(INSTALL_FILES) install "$(PREFIX)" "$(DESTDIR)"

uninstall:
	$(INSTALL_FILES) uninstall "$(PREFIX)" "$(DESTDIR)"

# The tracked files as they are now, with nothing of who packed them, or when.
dist:
	@mkdir -p $(BUILD)
	git ls-files -z >$(BUILD)/dist-files
	tar --create --gzip --file $(BUILD)/wgtune-$(VERSION).tar.gz --null --files-from $(BUILD)/dist-files \
		--transform 's,^,wgtune-$(VERSION)/,S' --owner=0 --group=0 --numeric-owner --mode=go-w \
		--mtime=@$$(git log -1 --format=%ct)

deb: all
	$(RM) -r $(BUILD)/deb
	$(INSTALL_FILES) install /usr $(BUILD)/deb
	packaging/deb.sh $(BUILD)/deb $(VERSION) $(BUILD)
