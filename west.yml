manifest:
  projects:
    # Nothing is imported: the firmware needs none of Zephyr's modules.
    - name: zephyr
      url: https://github.com/zephyrproject-rtos/zephyr
      revision: v4.0.0
      clone-depth: 1
      west-commands: scripts/west-commands.yml
