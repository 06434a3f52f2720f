// Someone else's program, built against an installed finetooth.
#include <finetooth/finetooth.hpp>

#include <iostream>

int main() {
  std::cout << finetooth::audit({.inputs = {.paths = {"events"}}}).counts.rows << '\n';
  std::cout << finetooth::logs(finetooth::LogVerb::summary,
                               {.inputs = {.paths = {"lustre_debug.out"}}})
                   .lines
            << '\n';
  std::cout << finetooth::text_file("lustre_debug.out").count() << '\n';
  try {
    finetooth::audit({.inputs = {.paths = {"absent"}}});
  } catch (const finetooth::Error& error) {
    std::cout << finetooth::name_of(error.kind()) << '\n';
  }
}
