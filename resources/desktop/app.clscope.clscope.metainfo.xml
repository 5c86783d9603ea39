<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>app.clscope.clscope</id>
  <name>clscope</name>
  <summary>Inspect OpenCL devices, run kernels, and query data files on them</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>GPL-3.0-or-later</project_license>
  <description>
    <p>
      One window over four things that an OpenCL programmer needs to see: the devices, the compiled
      programs, what kernels print, and what the device does with their data.
    </p>
    <ul>
      <li>Every device property, a ranking, measurements, and the reason why a GPU is missing</li>
      <li>Any kernel run without a host program, with its printf in a console</li>
      <li>SQL and charts over data files: guaranteed bounds first, then the exact answer</li>
      <li>A cache of compiled programs that can be looked into</li>
    </ul>
  </description>
  <launchable type="desktop-id">clscope.desktop</launchable>
  <provides>
    <binary>clscope</binary>
    <binary>clscope-cli</binary>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
