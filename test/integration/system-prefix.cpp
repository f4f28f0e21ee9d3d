// From the Debian package, vkcc's own header directory is /usr/include.
// RUN: rm -rf %t && mkdir -p %t/bin && cp %build/bin/vkcc %t/bin && ln -s /usr/include %t/include
// RUN: ln -s %build/lib %t/lib
// RUN: %t/bin/vkcc %s -I%include -fsyntax-only
#include <cmath>
#include <cstdlib>
