<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-clscope-capture">
    <comment>clscope capture</comment>
    <glob pattern="*.clcapture"/>
  </mime-type>
  <mime-type type="application/x-npy">
    <comment>NumPy array</comment>
    <glob pattern="*.npy"/>
  </mime-type>
  <mime-type type="application/x-ndjson">
    <comment>JSON Lines document</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.jsonl"/>
    <glob pattern="*.ndjson"/>
  </mime-type>
  <mime-type type="application/vnd.apache.parquet">
    <comment>Parquet table</comment>
    <glob pattern="*.parquet"/>
  </mime-type>
  <mime-type type="application/vnd.apache.arrow.file">
    <comment>Arrow table</comment>
    <glob pattern="*.arrow"/>
    <glob pattern="*.feather"/>
  </mime-type>
</mime-info>
