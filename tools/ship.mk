# Installing and packaging.
.PHONY: install install-library uninstall dist deb

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
DATADIR ?= $(PREFIX)/share

# The collapsers of FlameGraph and inferno, by the names that scripts call them.
LINKS := $(addprefix stackcollapse-,perf dtrace oprofile pprof go vtune vtune-mc bpftrace bcc stap gdb elfutils \
    faulthandler jstack java-exceptions sample instruments xctrace cpuprofile chrome-tracing speedscope vsprof ghcprof \
    recursive)

COMPLETIONS := $(foreach shell,bash zsh fish,$(NAMES:%=$(BUILD)/completions/%.$(shell)))
$(BUILD)/completions/%: $(PROGRAMS)
	@mkdir -p $(@D)
	$(PROGRAM_FOLDER)/$(basename $*) --describe $(subst .,,$(suffix $*)) > $@

INSTALLED_COMPLETIONS = "$(DESTDIR)$(DATADIR)/bash-completion/completions/$$name" \
    "$(DESTDIR)$(DATADIR)/zsh/$(ZSH_FOLDER)/_$$name" "$(DESTDIR)$(DATADIR)/fish/vendor_completions.d/$$name.fish"
ZSH_FOLDER ?= site-functions
HAS_CMARK := $(shell command -v cmark)

LIBRARY_FILES := $(addprefix $(LIBDIR)/,$(SONAME) libflashover.so libflashover.a pkgconfig/flashover.pc) $(INCLUDEDIR)/flashover.h

install-library: library
	install -d "$(DESTDIR)$(LIBDIR)/pkgconfig" "$(DESTDIR)$(INCLUDEDIR)"
	install -m 644 $(BUILD)/$(SONAME) $(BUILD)/libflashover.a "$(DESTDIR)$(LIBDIR)"
	ln -sf $(SONAME) "$(DESTDIR)$(LIBDIR)/libflashover.so"
	install -m 644 lib/flashover.h "$(DESTDIR)$(INCLUDEDIR)"
	sed -e 's|@LIBDIR@|$(LIBDIR)|; s|@INCLUDEDIR@|$(INCLUDEDIR)|; s|@VERSION@|$(VERSION)|' \
	    -e 's|@LIBRARIES@|$(LIBRARIES) $(ARCHIVES_NEED)|' lib/flashover.pc.in > "$(DESTDIR)$(LIBDIR)/pkgconfig/flashover.pc"
	chmod 644 "$(DESTDIR)$(LIBDIR)/pkgconfig/flashover.pc"

install: install-library $(PROGRAMS) $(COMPLETIONS) $(if $(HAS_CMARK),$(MAN_PAGES))
	install -d "$(DESTDIR)$(BINDIR)"
	install -m 755 $(PROGRAMS) "$(DESTDIR)$(BINDIR)"
	set -e; for link in $(LINKS); do ln -sf stackcollapse "$(DESTDIR)$(BINDIR)/$$link"; done
	set -e; for name in $(NAMES); do set -- $(INSTALLED_COMPLETIONS); for shell in bash zsh fish; do \
	    install -d "$${1%/*}"; install -m 644 $(BUILD)/completions/$$name.$$shell "$$1"; shift; done; done
ifeq ($(HAS_CMARK),)
	@echo 'cmark is not installed, so there are no man pages.'
else
	install -d "$(DESTDIR)$(DATADIR)/man/man1"
	install -m 644 $(MAN_PAGES) "$(DESTDIR)$(DATADIR)/man/man1"
endif

uninstall:
	rm -f $(LIBRARY_FILES:%="$(DESTDIR)%")
	for name in $(NAMES) $(LINKS); do rm -f "$(DESTDIR)$(BINDIR)/$$name"; done
	for name in $(NAMES); do rm -f "$(DESTDIR)$(DATADIR)/man/man1/$$name.1" $(INSTALLED_COMPLETIONS); done

DIST := flashover-$(VERSION)
DIST_FILES := $(wildcard *.md) LICENSE Makefile .ci .clang-format .clang-tidy .gitignore \
    bench cli collapse core docs export examples flamegraph lib profile record share tests tools
dist:
	rm -rf $(BUILD)/$(DIST) && mkdir -p $(BUILD)/$(DIST)
	tar -cf - --exclude=node_modules $(DIST_FILES) | tar -xf - -C $(BUILD)/$(DIST)
	tar -C $(BUILD) -czf $(BUILD)/$(DIST).tar.gz $(DIST)
	rm -rf $(BUILD)/$(DIST)

# A package uses the system's shared libraries, so that it gets their security updates.
deb: $(PARTS) library
	rm -rf $(BUILD)/deb
	umask 022 && $(MAKE) install LINK_IN=no PROGRAM_FOLDER=$(BUILD)/deb DESTDIR=$(BUILD)/deb/root PREFIX=/usr \
	    LIBDIR=/usr/lib/$$(dpkg-architecture -qDEB_HOST_MULTIARCH) ZSH_FOLDER=vendor-completions
	tools/make-deb $(BUILD)/deb $(VERSION) $(BUILD)
