- doc: Each assertion and each key that Planemo reads, in a test that passes
  job:
    Table:
      class: File
      path: table.tsv
      filetype: tabular
      dbkey: hg38
      tags: ["name:spring"]
      hashes: [{hash_function: MD5, hash_value: 067e945fdd9b65add4e0f481073352fb}]
    Note: {class: File, contents: wren, filetype: txt, name: note}
    Pairs:
      class: Collection
      collection_type: list:paired
      elements:
        - identifier: east
          elements:
            - {identifier: forward, class: File, path: table.tsv}
            - {identifier: reverse, class: File, location: "https://example.org/table.tsv", decompress: true}
    Tables:
      class: Collection
      collection_type: list
      elements: [{identifier: north, class: File, path: table.tsv}]
    Count: 3
  outputs:
    Text:
      checksum: sha1$SHA1
      asserts:
        - {that: has_text, text: wren, n: 1, delta: 1}
        - {that: not_has_text, text: kestrel}
        - {that: has_line, line: "wren\t3", min: 1, max: 1k}
        - {that: has_line_matching, expression: "mallard\t[0-9]+"}
        - {that: has_text_matching, expression: "hawk|owl", negate: true}
        - has_n_lines: {n: 3}
        - {that: has_n_columns, n: 2, sep: "\t", comment: "#"}
        - {that: has_size, size: 30, delta: 10}
    Same: {path: other.tsv, compare: diff, lines_diff: 2, sort: true, decompress: true, md5: MD5}
    Sized: {file: other.tsv, compare: sim_size, delta: 10, delta_frac: 0.5}
    Matched: {location: "file://other.tsv", compare: contains, lines_diff: 1}
    Xml:
      asserts:
        is_valid_xml: {}
        has_element_with_path: {path: ./bird}
        has_n_elements_with_path: {path: .//bird, n: 1}
        element_text_is: {path: bird, text: wren}
        element_text_matches: {path: bird, expression: "w.+"}
        attribute_is: {path: "bird[@seen]", attribute: seen, text: "3"}
        attribute_matches: {path: "bird[@seen]", attribute: seen, expression: "[0-9]"}
        element_text: {path: bird, asserts: {has_text: {text: wren}}}
        xml_element: {path: "bird[@seen]", attribute: seen, all: true, asserts: [{that: has_text, text: "3"}]}
    Json:
      object: {bird: wren, seen: 3}
      asserts:
        - {that: has_json_property_with_text, property: bird, text: wren}
        - {that: has_json_property_with_value, property: seen, value: "3"}
    Zip:
      asserts:
        - has_archive_member: {path: ".*tsv", n: 1, all: true, asserts: [{that: has_text, text: wren}]}
    Hdf:
      asserts:
        - {that: has_h5_keys, keys: birds}
        - {that: has_h5_attribute, key: site, value: pond}
    Image:
      path: Image.png
      compare: image_diff
      metric: iou
      eps: 0.1
      pin_labels: "1"
      asserts:
        - {that: has_image_width, width: 4}
        - {that: has_image_height, height: 2, delta: 1}
        - {that: has_image_channels, channels: 1}
        - {that: has_image_depth, depth: 1}
        - {that: has_image_frames, frames: 1}
        - {that: has_image_mean_intensity, mean_intensity: 1, eps: 0.1, channel: 0}
        - {that: has_image_center_of_mass, center_of_mass: "1.5, 0.5", slice: 0}
        - {that: has_image_n_labels, n: 1, labels: "1,2", frame: 0}
        - {that: has_image_mean_object_size, min: 1, max: 9, exclude_labels: [0]}
    Nested:
      class: Collection
      attributes: {type: "list:paired", min: 1, max: 2}
      element_tests:
        east:
          class: Collection
          count: 2
          elements:
            forward: {asserts: {has_text: {text: wren}}, expected_sort_order: 0}
            reverse: {path: windows.tsv, expected_sort_order: 1}
    Flat:
      class: Collection
      element_count: 1
      element_tests:
        north: {asserts: [{that: has_n_lines, min: 2}]}
    Number: 3
