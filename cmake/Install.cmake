# What `cmake --install` puts in place, and the Debian package that `cpack -G DEB` makes of it.
include(GNUInstallDirs)
install(TARGETS coldread)
install(FILES share/coldread.1 DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
install(FILES share/completions/coldread.bash RENAME coldread DESTINATION "${CMAKE_INSTALL_DATADIR}/bash-completion/completions")
install(FILES share/completions/coldread.zsh RENAME _coldread DESTINATION "${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions")
install(FILES share/completions/coldread.fish DESTINATION "${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d")
# The binary has these built in; the installed ones are for copying and changing.
install(DIRECTORY themes lenses DESTINATION "${CMAKE_INSTALL_DATADIR}/coldread")
install(DIRECTORY docs/ DESTINATION "${CMAKE_INSTALL_DOCDIR}")
install(FILES CHANGELOG.md DESTINATION "${CMAKE_INSTALL_DOCDIR}")

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The coldread maintainers")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "Shows each finding beside its hunk, records a person's verdict, walks repairs\nand validates the pipeline's files as they change.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# ICU is loaded at run time, so dpkg-shlibdeps does not see it.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "git, libicu${ICU_MAJOR}")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS bat)
include(CPack)
