// The smallest C++ program that audits: audit_program PATH REPORT
#include <finetooth/finetooth.hpp>

int main(int count, char** arguments) {
  if (count != 3) return 2;
  finetooth::audit({.inputs = {.paths = {arguments[1]}}, .outputs = {arguments[2]}});
}
