<tool id="sieve_moved" name="Sieve moved" version="2.0" profile="24.0">
  <description>the lines of a file</description>
  <command>true</command>
  <inputs><param name="input" type="data" format="txt" label="Lines"/><param name="pattern" type="text" value="." label="Pattern"/><param name="mode" type="select" label="Matching lines"><option value="keep">Keep</option><option value="drop">Drop</option></param><section name="adv" title="More"><param name="min_length" type="integer" value="0" min="0" max="1000" label="Shortest line"/><param name="stop_words" type="data" format="tabular" optional="true" label="Stop words"/></section></inputs>
  <outputs><data name="kept" format="txt"/></outputs>
  <help>A tool for tests.</help>
</tool>
