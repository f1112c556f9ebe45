<?xml version="1.0" encoding="UTF-8"?>
<sbe:messageSchema xmlns:sbe="http://fixprotocol.io/2016/sbe"
                   package="io.pigeonhole.examples.sbe" id="1" version="0" byteOrder="littleEndian">
  <types>
    <composite name="messageHeader">
      <type name="blockLength" primitiveType="uint16"/>
      <type name="templateId" primitiveType="uint16"/>
      <type name="schemaId" primitiveType="uint16"/>
      <type name="version" primitiveType="uint16"/>
    </composite>
  </types>

  <sbe:message name="Order" id="1">
    <field name="orderId" id="1" type="int64"/>
    <field name="limitCents" id="2" type="int64"/>
    <field name="quantity" id="3" type="int32"/>
  </sbe:message>

  <sbe:message name="Fill" id="2">
    <field name="orderId" id="1" type="int64"/>
    <field name="priceCents" id="2" type="int64"/>
    <field name="quantity" id="3" type="int32"/>
  </sbe:message>
</sbe:messageSchema>
