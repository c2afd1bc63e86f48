version: 1.2
workflows:
- name: main
  subclass: Galaxy
  publish: true
  primaryDescriptorPath: /top-species.gxwf.yml
  testParameterFiles:
  - /top-species.gxwf-tests.yml
  authors:
  - name: The gxsmith project
