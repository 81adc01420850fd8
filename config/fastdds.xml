<?xml version="1.0" encoding="UTF-8"?>
<!-- Shared memory large enough for RGB-D images. With the default size they stall for seconds. -->
<profiles xmlns="http://www.eprosima.com">
  <transport_descriptors>
    <transport_descriptor>
      <transport_id>shm</transport_id>
      <type>SHM</type>
      <segment_size>33554432</segment_size>
    </transport_descriptor>
  </transport_descriptors>
  <participant profile_name="images" is_default_profile="true">
    <rtps>
      <userTransports><transport_id>shm</transport_id></userTransports>
      <!-- Fast DDS 3 otherwise fetches every unknown type before it matches an endpoint, which on a
           busy computer can hold up discovery for a minute. ROS matches types by name. -->
      <propertiesPolicy>
        <properties>
          <property><name>fastdds.type_propagation</name><value>disabled</value></property>
        </properties>
      </propertiesPolicy>
    </rtps>
  </participant>
</profiles>
